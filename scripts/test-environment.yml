# Programs that only the tests need, kept out of a user's first run.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - shellcheck=0.11
  - nodejs=26
  - powershell=7
  - prometheus=2
