"""Drawings that cover matplotlib's features. Each takes the axes and a number from 1 to 3."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib import patheffects
from matplotlib.patches import Circle
from matplotlib.ticker import PercentFormatter

X = np.linspace(1, 5, 20)

BLITTABLE = {
    "lines": lambda ax, n: (ax.plot(X, X**n), ax.plot(X, X)),
    "bars": lambda ax, n: ax.bar(X, X * n, width=0.1),
    "histogram": lambda ax, n: ax.hist(X**n),
    "stairs over the spines": lambda ax, n: ax.stairs(X * n, fill=True),
    "beneath the axis": lambda ax, n: ax.axhspan(0, n, zorder=-3, clip_on=False),
    "scatter": lambda ax, n: ax.scatter(X, X * n, c=X),
    "error bars": lambda ax, n: ax.errorbar(X, X, n),
    "contours": lambda ax, n: ax.contourf(np.outer(X, X**n)),
    "legend": lambda ax, n: (ax.plot(X, label=f"n = {n}"), ax.legend()),
    "wording": lambda ax, n: (ax.set_title(f"n = {n}"), ax.set_xlabel("x" * n)),
    "one limit": lambda ax, n: (ax.plot(X, X * n), ax.set_ylim(bottom=0)),
    "limits read back": lambda ax, n: (ax.plot(X * n), ax.set_ylim(0, ax.get_ylim()[1] * 2)),
    "inverted": lambda ax, n: ax.invert_xaxis(),
    "annotation": lambda ax, n: ax.annotate("here", (0.5, 0.5), (0.1, n / 5), arrowprops={}),
}
RESTYLING = {
    "grid": lambda ax, n: ax.grid(True),
    "ticks": lambda ax, n: ax.set_xticks([0, n / 4]),
    "tick style": lambda ax, n: ax.tick_params(labelsize=7),
    "tick format": lambda ax, n: ax.ticklabel_format(style="sci", scilimits=(1, 1)),
    "tick count": lambda ax, n: ax.locator_params(nbins=2),
    "formatter": lambda ax, n: ax.yaxis.set_major_formatter(PercentFormatter()),
    "minor ticks": lambda ax, n: ax.minorticks_on(),
    "log scale": lambda ax, n: ax.semilogy(X, X**n),
    "categories": lambda ax, n: ax.bar(["a", "b"], [1, n]),
    "title style": lambda ax, n: ax.set_title("red", color="red"),
    "left title": lambda ax, n: ax.set_title("left", loc="left"),
    "label style": lambda ax, n: ax.set_xlabel("big").set_fontsize(14),
    "face": lambda ax, n: ax.set_facecolor("yellow"),
    "spine": lambda ax, n: ax.spines["top"].set_visible(True),
    "no axis": lambda ax, n: ax.axis("off"),
    "margins": lambda ax, n: (ax.plot(X), ax.margins(0.5)),
    "twin": lambda ax, n: ax.twinx().plot(X * n),
    "inset": lambda ax, n: ax.inset_axes([0.5, 0.5, 0.3, 0.3]).plot(X),
    "colour bar": lambda ax, n: ax.figure.colorbar(ax.imshow(np.eye(n))),
    "figure title": lambda ax, n: ax.figure.suptitle("above"),
    "moved": lambda ax, n: ax.figure.subplots_adjust(left=0.4),
    "pie": lambda ax, n: ax.pie([1, n]),
    "pandas": lambda ax, n: pd.Series(X * n).plot(ax=ax),
    "wide labels": lambda ax, n: ax.plot(X, -X * 1e5),
    "legend outside": lambda ax, n: ax.legend(ax.plot(X), ["far"], loc=(1.05, 0.5)),
}


def sample_points(count):
    return np.random.default_rng(0).normal(size=(2, count))


def draw_clipped(ax, n):
    clip = Circle((3, 3), 1.5, transform=ax.transData)
    ax.bar(X, X * n, width=0.15, clip_path=clip)
    ax.imshow(np.outer(X, X), extent=(3, 5, 1, 5), aspect="auto").set_clip_path(clip)
    ax.set(xlim=(0, 6), ylim=(0, 6))


def draw_projected(ax, projection):
    figure = ax.figure
    ax.remove()
    return figure.add_subplot(projection=projection)


def invert_colors(image, dpi):
    return np.dstack([1 - image[..., :3], image[..., 3]]), 0, 0


SPECIAL = {
    "image": lambda ax, n: ax.imshow(np.outer(X, X**n)),
    "mesh": lambda ax, n: ax.pcolormesh(np.outer(X, X**n)),
    "Gouraud": lambda ax, n: ax.tripcolor(*sample_points(20), X**n, shading="gouraud"),
    "hatches": lambda ax, n: ax.bar([1, 2], [1, n], hatch=["//", "o"], fc="w", ec="k"),
    "hatched area": lambda ax, n: ax.fill_between(X, X * n, hatch="x", alpha=0.5),
    "clip path": draw_clipped,
    "mathtext": lambda ax, n: ax.text(0.2, 0.4, rf"$\sum_i \frac{{\sqrt{{x_i}}}}{{{n}}}$", size=24),
    "rotated lines of text": lambda ax, n: ax.text(0.3, 0.3, "one\ntwo 2", rotation=20 * n),
    "path effects": lambda ax, n: ax.text(
        0.3,
        0.3,
        "halo",
        size=30,
        path_effects=[patheffects.withStroke(linewidth=n, foreground="r")],
    ),
    "filter": lambda ax, n: ax.plot(X * n, "o-", agg_filter=invert_colors),
    "dashes and gaps": lambda ax, n: ax.plot(np.where(abs(X - 3) < 0.5, np.nan, X**n), "s-.", lw=3),
    "far beyond the limits": lambda ax, n: (ax.plot([0, 1e9], [0, n * 1e8]), ax.axis((0, 1, 0, 1))),
    "vertical lines": lambda ax, n: ax.vlines(X, 0, X**n, linewidth=8),
    "translucent lines": lambda ax, n: ax.vlines(X, 0, X**n, linewidth=30, alpha=0.4),
    "box plot": lambda ax, n: ax.boxplot(sample_points(99).T * n),
    "arrows": lambda ax, n: ax.quiver(X, X, X, X * n),
    "100,000 points": lambda ax, n: ax.scatter(*sample_points(100_000) * n, s=2, alpha=0.3),
    "2,000 colours": lambda ax, n: ax.scatter(*sample_points(2000), c=np.arange(2000) ** n),
    "3-D": lambda ax, n: draw_projected(ax, "3d").plot_surface(
        *np.meshgrid(X, X), np.outer(X, X**n), cmap="viridis"
    ),
    "polar": lambda ax, n: draw_projected(ax, "polar").plot(X * n, X),
    "pandas histogram": lambda ax, n: pd.Series(X**n).hist(ax=ax),
    "pandas bars": lambda ax, n: pd.DataFrame({"a": X[:4], "b": X[:4] * n}).plot.bar(ax=ax),
    "pyplot": lambda ax, n: (plt.plot(X * n), plt.title("title"), plt.show()),
}
GALLERY = BLITTABLE | RESTYLING | SPECIAL
