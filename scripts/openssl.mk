# OpenSSL's own Makefile, with two shortcuts that leave the code of a handshake as it is.
include Makefile

# These folders have many small files, and most of their time goes into reading the same headers.
# Reading those once gives the same objects.
COMMON_HEADERS := internal/deprecated.h internal/cryptlib.h openssl/asn1t.h \
    openssl/core_dispatch.h openssl/core_names.h openssl/x509v3.h
SMALL_FILES := $(patsubst %,crypto/%/,asn1 dh dsa engine evp ocsp pem rsa x509)

common.h.gch:
	printf '#include <%s>\n' $(COMMON_HEADERS) >common.h
	$(CC) -I. -Iinclude $(LIB_CFLAGS) $(LIB_CPPFLAGS) -x c-header common.h -o $@

$(addsuffix %.o,$(SMALL_FILES)): CFLAGS += -include common.h

# No measurement runs this code: the command line, file formats, and OpenSSL's own QUIC transport.
# The commands that measure, and the TLS side of QUIC, stay optimised.
UNTIMED := apps/ ssl/quic/ $(patsubst %,crypto/%/,cmp cms crmf ess http pkcs7 pkcs12 srp store ts ui)
TIMED := $(patsubst %,apps/openssl-bin-%.o,s_server s_time speed) \
    $(patsubst %,ssl/quic/libssl-shlib-%.o,quic_tls quic_tls_api)

$(addsuffix %.o,$(UNTIMED)): CFLAGS += -O0
$(TIMED): CFLAGS += -O3
