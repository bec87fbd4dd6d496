"""The reference demo, Poisson bars under a normal curve at 800 × 400, written four ways."""

SHARED = """
import ipywidgets as widgets
import numpy as np
from scipy.special import gammaln

k, x = np.arange(41), np.linspace(-1, 41, 200)

def compute_pmf(rate):
    return np.exp(k * np.log(rate) - rate - gammaln(k + 1))

def compute_curve(rate):
    return np.exp(-((x - rate) ** 2) / (2 * rate)) / np.sqrt(2 * np.pi * rate)

def make_slider():
    return widgets.FloatSlider(5, min=0.5, max=20, step=0.25, layout={"width": "800px"})
"""

EXPLORE = """
from lecture_lib import Slider, explore

@explore(rate=Slider("λ", 0.5, 20, step=0.25, value=5), xlim=(-1, 41), ylim=(0, 0.65),
         xlabel="k", ylabel="probability", figure_height=400)
def draw_poisson(ax, rate):
    ax.vlines(k, 0, compute_pmf(rate), linewidth=8)
    ax.plot(x, compute_curve(rate), color="C1")
    return f"Mean and variance are both {rate:g}."
"""

INTERACT = """
import matplotlib.pyplot as plt
%config InlineBackend.print_figure_kwargs = {"bbox_inches": None}

@widgets.interact(rate=make_slider())
def draw_poisson(rate):
    _, ax = plt.subplots(figsize=(8, 4), dpi=100)
    ax.vlines(k, 0, compute_pmf(rate), linewidth=8)
    ax.plot(x, compute_curve(rate), color="C1")
    ax.set(xlim=(-1, 41), ylim=(0, 0.65), xlabel="k", ylabel="probability")
    plt.show()
"""

PLOTLY = """
import plotly.graph_objects as go

chart = go.FigureWidget(
    [go.Bar(x=k, y=compute_pmf(5)), go.Scatter(x=x, y=compute_curve(5), mode="lines")],
    {"width": 800, "height": 400, "showlegend": False,
     "xaxis": {"range": [-1, 41], "title": "k"},
     "yaxis": {"range": [0, 0.65], "title": "probability"}},
)

def update_chart(change):
    with chart.batch_update():
        chart.data[0].y, chart.data[1].y = compute_pmf(change.new), compute_curve(change.new)

slider = make_slider()
slider.observe(update_chart, "value")
widgets.VBox([slider, chart])
"""

BQPLOT = """
import bqplot as bq

scales = {"x": bq.LinearScale(min=-1, max=41), "y": bq.LinearScale(min=0, max=0.65)}
bars = bq.Bars(x=k, y=compute_pmf(5), scales=scales)
line = bq.Lines(x=x, y=compute_curve(5), scales=scales, colors=["orange"])
axes = [bq.Axis(scale=scales["x"], label="k"),
        bq.Axis(scale=scales["y"], label="probability", orientation="vertical")]

def update_chart(change):
    bars.y, line.y = compute_pmf(change.new), compute_curve(change.new)

slider = make_slider()
slider.observe(update_chart, "value")
size = {"width": "800px", "height": "400px"}
widgets.VBox([slider, bq.Figure(marks=[bars, line], axes=axes, animation_duration=0, layout=size)])
"""

# A function as a student writes it, with no thought for speed, under `explore` and `interact`.
STUDENT_FUNCTION = """
def draw_sample_means(ax, n):
    means = np.random.default_rng(0).exponential(size=(500, n)).mean(axis=1)
    ax.hist(means, bins=30, label="means")
    ax.set_title(f"n = {n}")
    ax.set_xlabel("mean")
    ax.grid(True)
    ax.legend()
"""

STUDENT_EXPLORE = """
from lecture_lib import explore
explorer = explore(n=(10, 1000, 10))(draw_sample_means)
"""

STUDENT_INTERACT = """
import matplotlib.pyplot as plt
%config InlineBackend.print_figure_kwargs = {"bbox_inches": None}

@widgets.interact(n=widgets.IntSlider(10, min=10, max=1000, step=10))
def show_sample_means(n):
    draw_sample_means(plt.subplots(figsize=(8, 3.4), dpi=100)[1], n)
    plt.show()
"""

PEERS = {"`interact`": INTERACT, "plotly": PLOTLY, "bqplot": BQPLOT}
STUDENT = {
    "A student's function, `interact`": STUDENT_FUNCTION + STUDENT_INTERACT,
    "A student's function, `explore`": STUDENT_FUNCTION + STUDENT_EXPLORE,
}
