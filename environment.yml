# The course's libraries for conda. docs/install.md has the steps.
# binder/environment.yml is a copy of this file.
name: lecture
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - anywidget>=0.9.18
  - charset-normalizer>=3.4
  - ipywidgets>=8.1
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - lazy-loader>=0.4
  - matplotlib-base>=3.10
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - python-isal>=1.7
  - scipy>=1.15
  - voila>=0.5.8
