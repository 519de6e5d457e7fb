/* Puts a C, C++ or Rust codec under libFuzzer or AFL++, with Wireproof's reference as the oracle.
 * Define wireproof_codecs, and link libwireproof_fuzz.a: see docs/fuzzing.md. */
#ifndef WIREPROOF_FUZZ_H
#define WIREPROOF_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(performance-enum-size): C has no smaller enum. */
typedef enum wireproof_kind {
  WIREPROOF_NULL,
  WIREPROOF_BOOLEAN, /* integer: 0 or 1 */
  WIREPROOF_INTEGER, /* integer */
  WIREPROOF_REAL,    /* real */
  WIREPROOF_TEXT,    /* data, size */
  WIREPROOF_BYTES,   /* data, size */
  WIREPROOF_ARRAY,   /* size: that many values follow */
  WIREPROOF_MAP      /* size: that many pairs of a text and a value follow */
} wireproof_kind;
/* NOLINTEND(performance-enum-size) */

/* A value is a row of tokens, each container before its contents. */
typedef struct wireproof_token {
  wireproof_kind kind;
  int64_t integer;
  double real;
  const uint8_t* data;
  size_t size;
} wireproof_token;

/* One input's way back to Wireproof. It lasts until the decoder is closed or the function returns.
 */
typedef struct wireproof_call wireproof_call;

/* The value of one of the layer's limits, such as "maxFrameLength". */
size_t wireproof_limit(const wireproof_call* call, const char* name);
/* A decoder's output. The data is copied. */
void wireproof_emit(wireproof_call* call, wireproof_token token);
/* An encoder's output, in any number of pieces. */
void wireproof_write(wireproof_call* call, const uint8_t* data, size_t size);

/* A function returns false to refuse its input. Leave out those that you do not have. */
typedef struct wireproof_codec {
  const char* layer;  /* a layer of docs/adapters.md, such as "pi-cbor" */
  const char* limits; /* the names of those that you pass on, separated by spaces */

  bool (*encode)(wireproof_call* call, const wireproof_token* value, size_t token_count);

  /* A whole layer emits one value. */
  bool (*decode)(wireproof_call* call, const uint8_t* data, size_t size);

  /* A stream layer emits the values that each push completes. Calls go on after a refusal. */
  void* (*open)(wireproof_call* call);
  bool (*push)(wireproof_call* call, void* decoder, const uint8_t* data, size_t size);
  bool (*end)(void* decoder);
  void (*close)(void* decoder);
} wireproof_codec;

/* Yours to define: the codecs, then one whose layer is NULL. */
const wireproof_codec* wireproof_codecs(void);

#ifdef __cplusplus
}
#endif

#endif
