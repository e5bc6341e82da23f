# What the package's jobs need, for those who use conda in place of scripts/run.
name: pgmbench
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - pip
  - pip:
      - --editable ..
