/* Writes a listing as aligned columns of text. */
#ifndef ALIGNED_H
#define ALIGNED_H

#include "layout.h"
#include "text_page.h"

void aligned_write(struct layout *layout);

#endif
