# The front of a recipe that reads one Nsight Systems report. The recipe declares --quiet.
format: 1

operands:
  - {name: report, help: a .nsys-rep file or its SQLite export}

options:
  - name: sqlite
    type: path
    placeholder: PATH
    help: where the export is kept (beside the report)
  - {name: no-export, type: flag, help: never run nsys export}
  - {name: force-export, type: flag, help: run nsys export even if the export exists}

stages:
  - [nvtx-extract, {forward: [sqlite, no-export, force-export, quiet]}, "${report}"]
