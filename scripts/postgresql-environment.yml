# PostgreSQL has its own environment, so that it is installed only when a run needs it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - postgresql=18
