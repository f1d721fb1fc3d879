#ifndef HASH_TRUTH_TABLES_H
#define HASH_TRUTH_TABLES_H

/* Truth tables for vpternlog, whose three inputs stand for these bit patterns. */
enum { A = 0xf0, B = 0xcc, C = 0xaa, PARITY_TABLE = A ^ B ^ C, CHI_TABLE = A ^ (~B & C) };

#endif
