# The last stage of a report: the program that writes each format. It needs the options of the part
# report. To give fmt-table more words, a recipe lists them under `extras`.
format: 1

stages:
  - if: format=html
    then:
      - [fmt-html, {forward: output}]
    else:
      - [fmt-table, {forward: [format, output, table, top, wide]}]
