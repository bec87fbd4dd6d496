import copy

from lecture_lib.formatting import WIDGET_VIEW_MIME_TYPE
from lecture_lib.launch.saving import strip_widget_views


def make_output(metadata):
    data = {
        WIDGET_VIEW_MIME_TYPE: {"model_id": "a"},
        "image/png": "AAAA",
        "text/plain": "The mean is 5.",
    }
    return {"output_type": "display_data", "data": data, "metadata": metadata}


def test_only_our_widget_views_are_removed():
    outputs = [
        make_output({"lecture_lib": {}}),
        make_output({}),
        {"output_type": "stream", "text": "5"},
    ]
    notebook = {
        "cells": [{"cell_type": "markdown"}, {"cell_type": "code", "outputs": outputs}],
        "metadata": {"widgets": {"state": {"a": {}}}},
    }
    expected = copy.deepcopy(notebook)
    del expected["cells"][1]["outputs"][0]["data"][WIDGET_VIEW_MIME_TYPE]
    for _ in range(2):
        strip_widget_views(notebook)
        assert notebook == expected


def test_output_with_only_our_widget_is_removed():
    widget = make_output({"lecture_lib": {}}) | {"data": {WIDGET_VIEW_MIME_TYPE: {}}}
    notebook = {"cells": [{"outputs": [widget, make_output({})]}]}
    strip_widget_views(notebook)
    assert notebook["cells"][0]["outputs"] == [make_output({})]
