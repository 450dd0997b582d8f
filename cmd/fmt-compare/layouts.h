/* The CSV and JSON of each kind of comparison, as fmt-compare(1) lists them. */
#ifndef LAYOUTS_H
#define LAYOUTS_H

#include "fields.h"

/* operations.c */
void write_operations_csv(struct fields *out);
void write_layers_csv(struct fields *out);
void write_comparison_json(struct fields *out);

/* fusion.c */
void write_fusion_csv(struct fields *out);
void write_fusion_json(struct fields *out);

/* msop.c */
void write_msop_csv(struct fields *out);
void write_msop_json(struct fields *out);

#endif
