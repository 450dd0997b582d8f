/* The style sheets and the scripts of page/ and views/, as markup. embed.sh defines it. */
#ifndef FMT_HTML_ASSETS_H
#define FMT_HTML_ASSETS_H

extern const unsigned char page_assets[];

#endif
