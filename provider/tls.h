/* Which algorithms TLS 1.3 is offered, and under which code points. */
#ifndef PROVIDER_TLS_H
#define PROVIDER_TLS_H

#include "provider.h"

#define TLS_ALGORITHMS_SETTING "tls_algorithms"

/* Applies OQS_CODEPOINT_* overrides, then clears the code points that `patterns` leaves out. */
bool tls_configure(struct provider *provider, const char *patterns);
OSSL_FUNC_provider_get_capabilities_fn tls_capabilities;

#endif
