# The programs that LockBench runs on. The launcher installs them only if one is missing.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openjdk=25
  - maven=3.9
  - mysql-server=8.4
  - redis-server=8
  - k6=1.2
