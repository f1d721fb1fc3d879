/* An imitation of Merkle Tree Certificates: their sizes, hashing and signature operations, but not
 * the draft's encoding. certs/README.md gives the format. */
#ifndef EVIDENCE_MERKLE_H
#define EVIDENCE_MERKLE_H

#include "witness.h"

/* The heights of the two kinds of subtree, which give proofs of 384 and 736 bytes. */
enum { MERKLE_STANDALONE_HEIGHT = 12, MERKLE_LANDMARK_HEIGHT = 23 };

/* A subtree's first index, the index after its last, and its hash. */
enum { MERKLE_SUBTREE_BYTES = 8 + 8 + SHA256_DIGEST_LENGTH };

#define MERKLE_LANDMARK_LABEL "IMITATED MTC LANDMARK"

/* The draft gives the list of cosignatures a 16-bit length. */
bool merkle_cosignatures_fit(const struct witnesses *cosigners);

/* Puts a proof and the cosigners' signatures in place of the leaf's signature. Without cosigners
 * the proof leads to a landmark, and `subtree` is what a client must know beforehand. */
bool merkle_certify(X509 *leaf, const struct witnesses *cosigners,
                    unsigned char subtree[MERKLE_SUBTREE_BYTES]);

/* Returns NULL if the proof leads to the landmark or, with none given, to a subtree that every
 * cosigner has signed. Otherwise returns what is wrong. */
const char *merkle_check(const X509 *leaf, const struct witnesses *cosigners,
                         const unsigned char *landmark);

#endif
