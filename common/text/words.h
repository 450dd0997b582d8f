/* Figures as they read in a sentence. Each comes by value, to be an argument of printf. */
#ifndef TEXT_WORDS_H
#define TEXT_WORDS_H

struct words {
    char text[48];
};

struct words words_time(double nanos);         /* 4.007 ms */
struct words words_gap(double nanos);          /* +76.25 µs */
struct words words_share(double share);        /* 9.7%, or 100%, or <0.1% */
struct words words_count(double count);        /* 1,428, or 12.5 */
struct words words_change(double a, double b); /* what b takes: "26.4% longer", "9.5% less time" */

#endif
