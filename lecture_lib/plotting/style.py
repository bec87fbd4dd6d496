"""The style that all the course's figures share: what each colour and shape means.

Data are blue bars or lines. A model is vermilion: dots on counts, a solid curve on a continuum.
The truth, a limit or the best fit is green and dashed, or a green diamond. A second model is
purple and dotted, or a purple square. Text and guide lines are grey.
"""

from typing import Any

Style = dict[str, Any]

BLUE, VERMILION, GREEN, PURPLE, GREY = "#0072B2", "#D55E00", "#007A5A", "#A8508A", "#555555"

DATA_FILL: Style = {"facecolor": "#8FC1E3", "edgecolor": "none"}
DATA_LINE: Style = {"color": BLUE, "linewidth": 2}
DATA_DOTS: Style = {"color": BLUE, "marker": "o", "markersize": 3.5, "linestyle": ""}
MODEL_FILL: Style = {"facecolor": "#F2BC93", "edgecolor": "none"}
MODEL_LINE: Style = {"color": VERMILION, "linewidth": 2.2}
MODEL_DOTS: Style = {"color": VERMILION, "marker": "o", "markersize": 5.5, "linestyle": ""}
LARGE_MODEL_DOTS: Style = MODEL_DOTS | {"markersize": 8}
TRUTH_LINE: Style = {"color": GREEN, "linewidth": 2, "linestyle": "--"}
TRUTH_DOTS: Style = {
    "color": GREEN,
    "marker": "D",
    "markersize": 7,
    "markerfacecolor": "none",
    "markeredgewidth": 1.5,
    "linestyle": "",
}
RIVAL_FILL: Style = {"facecolor": "#D9B0CC", "edgecolor": "none"}
RIVAL_LINE: Style = {"color": PURPLE, "linewidth": 2.2, "linestyle": ":"}
RIVAL_DOTS: Style = TRUTH_DOTS | {"color": PURPLE, "marker": "s"}
GUIDE_LINE: Style = {"color": GREY, "linewidth": 1}
