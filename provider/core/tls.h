/* Which algorithms TLS 1.3 is offered, and under which code points. */
#ifndef PROVIDER_CORE_TLS_H
#define PROVIDER_CORE_TLS_H

#include "core/provider.h"

/* Applies OQS_CODEPOINT_* overrides, then clears the code points that `tls_algorithms` leaves out.
 */
bool tls_configure(struct provider *provider);
OSSL_FUNC_provider_get_capabilities_fn tls_capabilities;

#endif
