/* OpenSSL's own algorithms use the application's library context, and so do we. A child context
 * would have random generators of its own. They would ignore [random], and a thread that used one
 * would crash when it ended after the context: OPENSSL_thread_stop_ex does not reach a child. */
#include "core/library.h"

#include <dlfcn.h>
#include <openssl/core_dispatch.h>
#include <openssl/crypto.h>
#include <stdbool.h>

/* Both addresses are of data. That of a function might be a stub in the program. */
static bool shares_our_libcrypto(const OSSL_DISPATCH *core)
{
    Dl_info theirs;
    Dl_info ours;

    return dladdr(core, &theirs) != 0 && dladdr(OpenSSL_version(OPENSSL_VERSION), &ours) != 0 &&
           theirs.dli_fbase == ours.dli_fbase;
}

OSSL_LIB_CTX *library_find(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core)
{
    /* A program with a libcrypto of its own inside has contexts that mean nothing to ours. The
     * default context of ours reads the same openssl.cnf, and lasts as long as the process. */
    if (!shares_our_libcrypto(core))
        return NULL;
    for (; core->function_id != 0; core++)
        if (core->function_id == OSSL_FUNC_CORE_GET_LIBCTX)
            return (OSSL_LIB_CTX *)OSSL_FUNC_core_get_libctx(core)(handle);
    return NULL;
}
