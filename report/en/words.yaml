download: Download the data
out_of_date: "This run's results do not bear out what follows:"
provenance:
  seeds: Seeds
  seed_range: "0 to {last}, from base seed {base}"
  revision: Source revision
  no_revision: not a Git checkout; see the version of tabmc
  versions: Versions
  command: To rebuild
