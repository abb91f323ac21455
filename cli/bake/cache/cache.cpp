#include "cli/bake/cache/cache.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <stdexcept>

#include "cli/bake/cache/digest.h"
#include "cli/io/folder.h"
#include "cli/io/output.h"

namespace mezzo::cli {

// The entries have a folder to themselves, whatever else the user keeps in the one that they name.
Cache::Cache(const std::string& folder, uint64_t size_limit)
    : folder_(folder.empty() ? "" : as_folder(folder) + "entries-1/"),
      build_(folder.empty() ? "" : build_digest()),
      space_(folder_, size_limit),
      stores_(!folder.empty()) {}

std::string Cache::key_for(const Fields& work) const { return digest_of(build_ + work.bytes()); }

std::vector<Record> Cache::load(const std::string& key) const {
  if (folder_.empty()) return {};
  return decode_records(key, read_if_present(path_of(key)).value_or(""));
}

void Cache::mark_used(const std::string& key) const { utimensat(AT_FDCWD, path_of(key).c_str(), nullptr, 0); }

void Cache::store(const std::string& key, const Record& record, std::vector<Record> others) try {
  constexpr size_t records_per_entry = 4;
  if (!stores_) return;
  std::erase_if(others, [&](const Record& other) { return other.inputs == record.inputs; });
  others.insert(others.begin(), record);
  if (others.size() > records_per_entry) others.resize(records_per_entry);
  const std::string bytes = encode_records(key, others), path = path_of(key);
  if (!space_.reserve(bytes.size())) return;
  create_folders(folder_of(path));
  write_output(path, bytes);
} catch (const std::runtime_error& error) {
  if (stores_.exchange(false)) failure_ = error.what();
}

}  // namespace mezzo::cli
