/* A pi frame codec in C, and all that it takes to fuzz it. */
#include <stdlib.h>
#include <string.h>
#include <wireproof/fuzz.h>

enum { HEADER_SIZE = 4 };

typedef struct {
  size_t limit;
  size_t header_filled;
  size_t length;
  size_t filled;
  uint8_t* payload;
  bool finished;
} decoder;

static void* open_decoder(wireproof_call* call) {
  decoder* self = calloc(1, sizeof *self);
  self->limit = wireproof_limit(call, "maxFrameLength");
  return self;
}

static bool push(wireproof_call* call, void* state, const uint8_t* data, size_t size) {
  decoder* self = state;
  while (size > 0 && !self->finished) {
    size_t taken = 1;
    if (self->header_filled < HEADER_SIZE) {
      self->length = self->length << 8 | *data;
      self->header_filled++;
    } else {
      taken = size < self->length - self->filled ? size : self->length - self->filled;
      self->payload = realloc(self->payload, self->filled + taken);
      memcpy(self->payload + self->filled, data, taken);
      self->filled += taken;
    }
    data += taken;
    size -= taken;
    if (self->header_filled < HEADER_SIZE) continue;
    self->finished = self->length > self->limit;
    if (self->filled < self->length) continue;
    wireproof_emit(call, (wireproof_token){
                             .kind = WIREPROOF_BYTES, .data = self->payload, .size = self->length});
    self->header_filled = self->length = self->filled = 0;
  }
  return !self->finished;
}

static bool end(void* state) {
  decoder* self = state;
  const bool is_clean = !self->finished && self->header_filled == 0;
  self->finished = true;
  return is_clean;
}

static void close_decoder(void* state) {
  free(((decoder*)state)->payload);
  free(state);
}

static bool encode(wireproof_call* call, const wireproof_token* payload, size_t token_count) {
  (void)token_count;
  const size_t size = payload->size;
  const uint8_t header[HEADER_SIZE] = {size >> 24, size >> 16, size >> 8, size};
  wireproof_write(call, header, HEADER_SIZE);
  wireproof_write(call, payload->data, size);
  return true;
}

const wireproof_codec* wireproof_codecs(void) {
  static const wireproof_codec codecs[] = {
      {.layer = "pi-frame",
       .limits = "maxFrameLength",
       .encode = encode,
       .open = open_decoder,
       .push = push,
       .end = end,
       .close = close_decoder},
      {.layer = NULL},
  };
  return codecs;
}
