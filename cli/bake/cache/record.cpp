#include "cli/bake/cache/record.h"

#include <cstdint>
#include <cstring>

#include "cli/bake/cache/digest.h"

namespace mezzo::cli {
namespace {

/// Takes the first of some Fields off `bytes`. One that is cut short ends them.
std::string_view take_field(std::string_view& bytes) {
  uint32_t length = 0;
  if (bytes.size() < sizeof length) return bytes = {};
  std::memcpy(&length, bytes.data(), sizeof length);
  const std::string_view field = bytes.substr(sizeof length, length);
  bytes.remove_prefix(sizeof length + field.size());
  return field;
}

std::string encode_list(std::span<const Named> list) {
  Fields fields;
  for (const Named& each : list) fields << each.name << each.contents;
  return fields.bytes();
}

std::vector<Named> decode_list(std::string_view bytes) {
  std::vector<Named> list;
  while (!bytes.empty()) list.push_back({std::string(take_field(bytes)), std::string(take_field(bytes))});
  return list;
}

}  // namespace

Fields& Fields::operator<<(std::string_view field) {
  const auto length = uint32_t(field.size());
  bytes_.append(reinterpret_cast<const char*>(&length), sizeof length).append(field);
  return *this;
}

std::string encode_records(std::string_view key, std::span<const Record> records) {
  Fields fields;
  fields << key;
  for (const Record& record : records)
    fields << encode_list(record.inputs) << encode_list(record.outputs) << record.messages
           << record.message_form;
  return digest_of(fields.bytes()) + fields.bytes();
}

std::vector<Record> decode_records(std::string_view key, std::string_view bytes) {
  if (bytes.size() < digest_length || !bytes.starts_with(digest_of(bytes.substr(digest_length)))) return {};
  bytes.remove_prefix(digest_length);
  if (take_field(bytes) != key) return {};
  std::vector<Record> records;
  while (!bytes.empty())
    records.push_back({decode_list(take_field(bytes)), decode_list(take_field(bytes)),
                       std::string(take_field(bytes)), std::string(take_field(bytes))});
  return records;
}

}  // namespace mezzo::cli
