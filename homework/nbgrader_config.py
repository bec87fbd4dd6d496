"""nbgrader's settings for this course directory. docs/teaching.md has the commands."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "fitting-distributions"

# With no `raise` in the stub, an answer that a student types above it counts.
c.ClearSolutions.code_stub = {"python": "# Write your answer in this cell."}

# `nbgrader zip_collect` takes files named like s123_homework_A.ipynb.
c.FileNameCollectorPlugin.named_regexp = (
    r".*[/\\](?P<student_id>[^/\\]+)_(?P<file_id>homework_[A-Z])[^/\\]*$"
)

# nbgrader scores 0 for a test cell that writes to stderr, as a right answer does if NumPy warns.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = "(?s)."

# By default the feedback shows the hidden tests, and with them the answers.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
