# What the Python and R packages need: conda env create -f environment.yml
name: stablek
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs >=20.19
  - python >=3.11
  - pip
  - setuptools >=77
  - joblib
  - numpy
  - pandas
  - scikit-learn >=1.6
  - scipy
  - tqdm
  - r-base >=4.1
  - r-jsonlite
  - r-processx
