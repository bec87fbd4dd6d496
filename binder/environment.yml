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
  - beautifulsoup4>=4.12
  - charset-normalizer>=3.4
  - cloudpickle>=3.0
  - ipykernel>=7.3
  - ipython>=8.18
  - ipywidgets>=7.7
  - jinja2>=3.1
  - jupyter_client>=8.10
  - jupyter_core>=5.7
  - jupyter_server>=2.20
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - lazy-loader>=0.4
  - matplotlib-base>=3.10
  - mistune>=3.0
  - nbclient>=0.10
  - nbconvert>=7.16
  - nbformat>=5.10
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2.2
  - pillow>=10.1
  - pygments>=2.17
  - pyzmq>=26
  - regex>=2024.4.16
  - scipy>=1.15
  - tqdm>=4.66
  - traitlets>=5.14
  - voila>=0.5.14
