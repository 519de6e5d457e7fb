#include "bench/contenders.h"

#include <cbor.h>

#include <ctime>
#include <memory>
#include <nlohmann/json.hpp>

#include "harness/core/protocol.h"
#include "harness/core/text.h"
#include "harness/mux/frame.h"
#include "harness/pi/envelope.h"

namespace wireproof::bench {
namespace {

using nlohmann::json;
using Payloads = std::vector<Bytes>;

constexpr double kSecondsOfARound = 0.15;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// `handle` says whether it succeeded, so that the work can be neither skipped nor cut short.
template <class Input>
Contender native(const std::string& name, std::vector<Input> inputs, auto handle) {
  return {name, [name, inputs = std::move(inputs), handle] {
            const double start = cpu_seconds();
            std::size_t passes = 0;
            for (; cpu_seconds() - start < kSecondsOfARound; ++passes) {
              for (const Input& input : inputs) {
                if (!handle(input)) throw Error(name + " refused an input");
              }
            }
            return static_cast<double>(passes) / (cpu_seconds() - start);
          }};
}

Contender in_node(Adapter& node, const std::string& name, const std::string& work,
                  const Payloads& payloads) {
  Value::Array hex;
  for (const Bytes& payload : payloads) hex.emplace_back(to_hex(payload));
  const Value job = node.call(
      Value::map({{"op", "prepare"}, {"peer", name}, {"work", work}, {"payloads", hex}}))["job"];
  return {name, [&node, job] {
            return node
                .call(Value::map(
                    {{"op", "measure"}, {"job", job}, {"seconds", kSecondsOfARound}}))["rate"]
                .number();
          }};
}

std::shared_ptr<cbor_item_t> load_with_libcbor(const Bytes& payload) {
  cbor_load_result result{};
  cbor_item_t* item =
      cbor_load(reinterpret_cast<cbor_data>(payload.data()), payload.size(), &result);
  if (item == nullptr) throw Error("libcbor refused an input");
  return {item, [](cbor_item_t* loaded) { cbor_decref(&loaded); }};
}

bool serialize_with_libcbor(const std::shared_ptr<cbor_item_t>& item) {
  unsigned char* buffer = nullptr;
  std::size_t capacity = 0;
  const std::size_t size = cbor_serialize_alloc(item.get(), &buffer, &capacity);
  std::free(buffer);
  return size > 0;
}

Payloads payloads_of(const Workload& workload, const Layer& layer) {
  Payloads payloads;
  for (const Value& message : workload.messages) {
    payloads.push_back(layer.encode_unchecked(message).substr(layer.frame("").size()));
  }
  return payloads;
}

std::size_t total_size(const Payloads& payloads) {
  std::size_t size = 0;
  for (const Bytes& payload : payloads) size += payload.size();
  return size;
}

Contest encode_contest(const Workload& workload, const Payloads& payloads, Adapter& node) {
  std::vector<std::shared_ptr<cbor_item_t>> items;
  std::vector<json> documents;
  for (const Bytes& payload : payloads) {
    items.push_back(load_with_libcbor(payload));
    documents.push_back(json::from_cbor(payload));
  }
  return {
      "encode",
      total_size(payloads),
      native("wireproof", workload.messages,
             [](const Value& message) {
               return pi::encode_message(Side::client, message).has_value();
             }),
      {native("libcbor", items, serialize_with_libcbor),
       native("nlohmann", documents,
              [](const json& document) { return !json::to_cbor(document).empty(); }),
       in_node(node, "cbor-x", "encode", payloads), in_node(node, "upstream", "encode", payloads)}};
}

Contest mux_contest(const Workload& workload, Adapter& node) {
  const Layer& layer = mux::frame_layer(Side::client);
  const Payloads frames = payloads_of(as_mux_items(workload), layer);
  return {"validate mux",
          total_size(frames),
          native("wireproof", frames,
                 [&layer](const Bytes& frame) { return !layer.validate(frame, {}); }),
          {native("nlohmann", frames,
                  [](const Bytes& frame) { return json::parse(frame).is_object(); }),
           in_node(node, "JSON.parse", "decode", frames)}};
}

}  // namespace

std::vector<Contest> contests_on(const Workload& workload, Adapter& node) {
  const Payloads payloads = payloads_of(workload, find_layer("pi-client"));
  const std::size_t bytes = total_size(payloads);
  const Contender decoder = native("wireproof", payloads, [](const Bytes& payload) {
    return pi::decode_message(Side::client, payload).has_value();
  });
  return {
      {"validate",
       bytes,
       native("wireproof", payloads,
              [](const Bytes& payload) { return !pi::validate_message(Side::client, payload); }),
       {native("nlohmann", payloads,
               [](const Bytes& payload) {
                 nlohmann::detail::json_sax_acceptor<json> events;
                 return json::sax_parse(payload, &events, json::input_format_t::cbor);
               })}},
      {"decode",
       bytes,
       decoder,
       {native("libcbor", payloads,
               [](const Bytes& payload) { return load_with_libcbor(payload) != nullptr; }),
        in_node(node, "cbor-x", "decode", payloads)}},
      {"decode, to upstream", bytes, decoder, {in_node(node, "upstream", "decode", payloads)}},
      encode_contest(workload, payloads, node),
      mux_contest(workload, node),
  };
}

}  // namespace wireproof::bench
