/* The sorts of GPU work that are judged apart from each other. */
#ifndef ROLE_H
#define ROLE_H

enum role { ROLE_KERNEL, ROLE_COLLECTIVE, ROLE_COPY };

#endif
