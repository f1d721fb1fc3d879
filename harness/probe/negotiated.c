#include "negotiated.h"

#include <string.h>

#include "certificates.h"
#include "output.h"

void note_message(struct negotiated *facts, bool sent, const unsigned char *message, size_t size)
{
    if (sent && message[0] == SSL3_MT_CLIENT_HELLO)
        facts->client_hellos++;
    if (!sent && message[0] == SSL3_MT_CERTIFICATE_REQUEST)
        facts->certificate_requested = true;
    if (sent && message[0] == SSL3_MT_CERTIFICATE_VERIFY)
        facts->client_certificate = true;
    if (!sent && message[0] == SSL3_MT_COMPRESSED_CERTIFICATE && size >= SSL3_HM_HEADER_LENGTH + 2)
        facts->compression =
            message[SSL3_HM_HEADER_LENGTH] << 8 | message[SSL3_HM_HEADER_LENGTH + 1];
}

void note_outcome(struct negotiated *facts, SSL *ssl)
{
    const struct peer_keys trusted = peer_keys(ssl);
    facts->resumed = SSL_session_reused(ssl);
    if (!facts->resumed && SSL_get0_peer_rpk(ssl) == NULL)
        facts->certificates_sent = sk_X509_num(SSL_get_peer_cert_chain(ssl));
    facts->group = SSL_get0_group_name(ssl);
    facts->cipher = SSL_get_cipher_name(ssl);
    facts->evidence = verified_evidence(ssl);
    SSL_get0_peer_signature_name(ssl, &facts->signature);
    facts->depth = trusted.count;
    for (int i = 0; i < trusted.count; i++)
        name_key(trusted.keys[i], facts->chain[i]);
}

bool same_negotiated(const struct negotiated *one, const struct negotiated *other)
{
    const size_t used = offsetof(struct negotiated, chain) + (size_t)one->depth * KEY_NAME_SIZE;
    return memcmp(one, other, used) == 0;
}

void put_negotiated(const struct negotiated *facts)
{
    open_object("negotiated");
    put_number("certificates_sent", facts->certificates_sent);
    put_flag("resumed", facts->resumed);
    put_flag("certificate_requested", facts->certificate_requested);
    put_flag("client_certificate", facts->client_certificate);
    put_flag("hello_retry", facts->client_hellos > 1);
    put_flag("retry", facts->retried);
    put_text("group", facts->group);
    put_text("signature", facts->signature);
    put_text("cipher", facts->cipher);
    put_text("evidence", facts->evidence);
    put_text("compression", compression_name(facts->compression));
    open_list("chain");
    for (int i = 0; i < facts->depth; i++)
        put_text(NULL, facts->chain[i]);
    close_list();
    close_object();
}
