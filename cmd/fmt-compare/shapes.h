/* The CSV and JSON of each kind of report, as fmt-compare(1) lists them. */
#ifndef SHAPES_H
#define SHAPES_H

#include "sink.h"

/* compare.c */
void write_operations_csv(struct sink *sink);
void write_layers_csv(struct sink *sink);
void write_comparison_json(struct sink *sink);

/* fusion.c */
void write_fusion_csv(struct sink *sink);
void write_fusion_json(struct sink *sink);

/* msop.c */
void write_msop_csv(struct sink *sink);
void write_msop_json(struct sink *sink);

#endif
