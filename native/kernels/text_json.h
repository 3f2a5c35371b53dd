// Finds the values of some fields in lines of JSON, as cells that the other text kernels can read. A line is plain if
// it is a valid object whose fields are all known, with no key twice in any object. Calling a line odd is always right,
// since lib/files/json then gives it to the parser.
#pragma once

#include "kernels/text_bytes.h"

// What a field has held, beside empty objects.
enum class JsonForm : uint8_t { Value, Fields };

// What some cell of a column is or holds. An object is no `Value`, and only JavaScript can read what is `Nested`.
enum class JsonTrait : uint8_t { Value, Number, EmptyText, BeyondAscii, Escaped, Nested };

struct JsonJob {
  Span text;
  // With dots between the keys of nested fields.
  std::vector<Span> names;
  // For each name: a bit for each of its forms, and its column or -1.
  const uint8_t* forms;
  const int32_t* columnsOfNames;
  size_t columns;
  size_t lines;
  const uint32_t* lineStarts;
  // Column after column, each line's start of the cell and end + 1. A string has no quotes, and a null no bytes.
  uint32_t* bounds;
  // For each column, a bit for each of its traits.
  uint8_t* traits;
  uint8_t* areOdd;
};

// Writes where the first `most` lines start, and where the last ends. Gives their number.
inline size_t listLines(Span text, size_t most, uint32_t* starts) {
  size_t lines = 0;
  starts[0] = 0;
  for (size_t at = 0; at < text.size(); at += kWordBits) {
    for (Word left = bytesAmong(text.start + at, uint8_t{'\n'}) & lowBits(text.size() - at); left; left &= left - 1) {
      starts[++lines] = at + __builtin_ctzll(left) + 1;
      if (lines == most) return lines;
    }
  }
  if (starts[lines] < text.size()) starts[++lines] = text.size();
  return lines;
}

inline bool precedes(Span a, Span b) { return std::lexicographical_compare(a.start, a.end, b.start, b.end); }

// It sorts copies, since std::sort runs out of bounds if another thread rewrites what it compares.
inline std::vector<uint32_t> sortedPositions(const std::vector<Span>& names) {
  std::vector<std::pair<std::vector<uint8_t>, uint32_t>> copies;
  for (const Span name : names) copies.emplace_back(std::vector<uint8_t>(name.start, name.end), copies.size());
  std::sort(copies.begin(), copies.end());
  std::vector<uint32_t> positions;
  for (const auto& copy : copies) positions.push_back(copy.second);
  return positions;
}

// Each method that takes `at` gives the end of what it read, or null if the line is odd.
class JsonWalk {
 public:
  // `sorted` has the positions of the names, in the order of their bytes.
  JsonWalk(const JsonJob& job, const std::vector<uint32_t>& sorted)
      : job_(job), sorted_(sorted), root_(job.names.size()), fields_(root_ + 1), traits_(job.columns) {}

  const std::vector<uint8_t>& traits() const { return traits_; }

  bool isPlain(size_t line) {
    const auto startOf = [&](size_t l) {
      return job_.text.start + std::min<size_t>(job_.lineStarts[l], job_.text.size());
    };
    line_ = line;
    end_ = startOf(line + 1);
    previous_ = root_;
    for (size_t column = 0; column < job_.columns; ++column) setCell(column, {end_, end_});
    const uint8_t* at = spaces(startOf(line));
    at = peek(at) == '{' ? object(at, root_, 0) : nullptr;
    return at && spaces(at) == end_;
  }

 private:
  static constexpr int kMostDepth = 32;
  // Those of an object in a list are compared in pairs.
  static constexpr size_t kMostListedKeys = 128;
  // Most keys and values fit so many bytes.
  static constexpr size_t kLanes = std::min<size_t>(kByteLanes, 32);
  using Bytes = Vector<uint8_t, kLanes>;

  // As it was last met.
  struct Field {
    Span key = {};
    size_t parent = SIZE_MAX;
    size_t next = 0;
    size_t line = SIZE_MAX;
  };

  SAMEBITS_INLINE uint8_t peek(const uint8_t* at) const { return at < end_ ? *at : 0; }

  template <class Mask>
  SAMEBITS_INLINE static Word bitsOf(Mask mask) {
    return byteSignBits((Vector<long long, kLanes / 8>)mask);
  }

  // The first byte that passes a test on packets. It may be past the line's end.
  template <class Test>
  SAMEBITS_INLINE const uint8_t* find(const uint8_t* at, Test test) const {
    for (; at < end_; at += kLanes) {
      if (const Word found = bitsOf(test(load<Bytes>(at)))) return at + __builtin_ctzll(found);
    }
    return at;
  }

  SAMEBITS_INLINE bool startsWith(const uint8_t* at, Span word) const {
    if (end_ - at < static_cast<ptrdiff_t>(word.size())) return false;
    if (word.size() > kLanes) return std::memcmp(at, word.start, word.size()) == 0;
    return (bitsOf(load<Bytes>(at) != load<Bytes>(word.start)) & lowBits(word.size())) == 0;
  }

  SAMEBITS_INLINE const uint8_t* spaces(const uint8_t* at) const {
    while (at < end_ && *at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) ++at;
    return at;
  }

  SAMEBITS_INLINE const uint8_t* digits(const uint8_t* at) const {
    const uint8_t* end = find(at, [](Bytes v) { return static_cast<Bytes>(v - '0') > 9; });
    return end > at ? end : nullptr;
  }

  SAMEBITS_INLINE const uint8_t* number(const uint8_t* at) const {
    at += peek(at) == '-';
    const uint8_t* const first = at;
    at = digits(at);
    if (!at || ((*first == '0') & (at > first + 1))) return nullptr;
    if (peek(at) == '.' && !(at = digits(at + 1))) return nullptr;
    if (foldCase(peek(at)) != 'e') return at;
    return digits(at + 1 + (peek(at + 1) == '-' || peek(at + 1) == '+'));
  }

  const uint8_t* escape(const uint8_t* at) const {
    const auto isAmong = [](uint8_t byte, const char* bytes) { return byte != 0 && std::strchr(bytes, byte); };
    if (peek(++at) != 'u') return isAmong(peek(at), "\"\\/bfnrt") ? at + 1 : nullptr;
    for (int i = 0; i < 4; ++i) {
      if (!isAmong(peek(++at), "0123456789abcdefABCDEF")) return nullptr;
    }
    return at + 1;
  }

  SAMEBITS_INLINE const uint8_t* string(const uint8_t* at) const {
    for (++at; at; at = escape(at)) {
      at = find(at, [](Bytes v) { return (v == '"') | (v == '\\') | (v < ' '); });
      if (peek(at) != '\\') return peek(at) == '"' ? at + 1 : nullptr;
    }
    return nullptr;
  }

  template <size_t kSize>
  SAMEBITS_INLINE const uint8_t* word(const uint8_t* at, const char (&letters)[kSize]) const {
    return std::memcmp(at, letters, kSize - 1) == 0 ? at + kSize - 1 : nullptr;
  }

  SAMEBITS_INLINE const uint8_t* scalar(const uint8_t* at) const {
    const uint8_t first = peek(at);
    if (first == '"') return string(at);
    if (const uint8_t* end = first <= '9' ? number(at) : nullptr) return end;
    return first == 'n'   ? word(at, "null")
           : first == 't' ? word(at, "true")
           : first == 'f' ? word(at, "false")
                          : notFinite(at);
  }

  // As Python writes them.
  __attribute__((noinline)) const uint8_t* notFinite(const uint8_t* at) const {
    if (peek(at) == 'N') return word(at, "NaN");
    at += peek(at) == '-';
    return peek(at) == 'I' ? word(at, "Infinity") : nullptr;
  }

  SAMEBITS_INLINE const uint8_t* colon(const uint8_t* at) const {
    return peek(at) == ':' || peek(at = spaces(at)) == ':' ? spaces(at + 1) : nullptr;
  }

  // The items of a list or an object, from its opening bracket on.
  template <class Item>
  SAMEBITS_INLINE const uint8_t* items(const uint8_t* at, uint8_t closing, Item item) const {
    at = spaces(at + 1);
    if (peek(at) == closing) return at + 1;
    while ((at = item(at))) {
      if (peek(at) != ',') at = spaces(at);
      if (peek(at) != ',') return peek(at) == closing ? at + 1 : nullptr;
      at = spaces(at + 1);
    }
    return nullptr;
  }

  // A list, or anything within one. Its keys are no fields.
  __attribute__((noinline)) const uint8_t* listed(const uint8_t* start, int depth) {
    const uint8_t first = peek(start);
    if (first != '[' && first != '{') return scalar(start);
    if (depth == kMostDepth) return nullptr;
    if (first == '[') return items(start, ']', [&](const uint8_t* at) { return listed(at, depth + 1); });
    const size_t outerKeys = listedKeys_.size();
    const uint8_t* end = items(start, '}', [&](const uint8_t* at) {
      at = newKey(at, outerKeys);
      return at && (at = colon(at)) ? listed(at, depth + 1) : nullptr;
    });
    listedKeys_.resize(outerKeys);
    return end;
  }

  // Escapes and unreadable bytes can spell one key in two ways, so only ASCII without them is taken.
  SAMEBITS_INLINE const uint8_t* newKey(const uint8_t* at, size_t outerKeys) {
    if (peek(at) != '"' || listedKeys_.size() - outerKeys == kMostListedKeys) return nullptr;
    const uint8_t* last = find(at + 1, [](Bytes v) { return (v == '"') | (v == '\\') | (v < ' ') | (v > 0x7f); });
    if (peek(last) != '"') return nullptr;
    for (size_t other = outerKeys; other < listedKeys_.size(); ++other) {
      if (startsWith(at, listedKeys_[other])) return nullptr;
    }
    listedKeys_.push_back({at, last + 1});
    return last + 1;
  }

  __attribute__((noinline)) const uint8_t* object(const uint8_t* start, size_t parent, int depth) {
    return items(
        start, '}', [&](const uint8_t* at) __attribute__((always_inline)) { return member(at, parent, depth); });
  }

  SAMEBITS_INLINE const uint8_t* member(const uint8_t* at, size_t parent, int depth) {
    // A program writes its fields in one order, so the key is nearly always the one that came next last time.
    size_t own = fields_[previous_].next;
    if (fields_[own].parent != parent || !startsWith(at, fields_[own].key)) own = lookUp(at, parent);
    if (own == root_ || fields_[own].line == line_) return nullptr;
    fields_[own].line = line_;
    previous_ = own;
    if (!(at = colon(at + fields_[own].key.size()))) return nullptr;
    const uint8_t first = peek(at);
    if (first == '{' ? depth == kMostDepth : !hasForm(own, JsonForm::Value)) return nullptr;
    const uint8_t* end = first == '{' ? object(at, own, depth + 1) : first == '[' ? listed(at, depth) : scalar(at);
    if (!end || end >= end_) return nullptr;
    if (const size_t column = job_.columnsOfNames[own]; column < job_.columns && first != 'n') take(column, {at, end});
    return end;
  }

  bool hasForm(size_t field, JsonForm form) const { return job_.forms[field] >> static_cast<int>(form) & 1; }

  // The field of a key, or the root if there is none.
  __attribute__((noinline)) size_t lookUp(const uint8_t* at, size_t parent) {
    const uint8_t* end =
        peek(at) == '"' && (parent == root_ || hasForm(parent, JsonForm::Fields)) ? string(at) : nullptr;
    if (!end || std::memchr(at, '\\', end - at)) return root_;
    name_.clear();
    if (parent != root_) {
      name_.assign(job_.names[parent].start, job_.names[parent].end);
      name_.push_back('.');
    }
    name_.insert(name_.end(), at + 1, end - 1);
    const Span name = {name_.data(), name_.data() + name_.size()};
    const auto found = std::partition_point(sorted_.begin(), sorted_.end(),
                                            [&](uint32_t other) { return precedes(job_.names[other], name); });
    if (found == sorted_.end() || precedes(name, job_.names[*found])) return root_;
    fields_[*found].key = {at, end};
    fields_[*found].parent = parent;
    return fields_[previous_].next = *found;
  }

  SAMEBITS_INLINE void take(size_t column, Span value) {
    uint8_t traits = traits_[column];
    const auto note = [&](JsonTrait trait, bool holds) { traits |= holds << static_cast<int>(trait); };
    const uint8_t first = *value.start;
    note(JsonTrait::Value, first != '{');
    if (first == '"') {
      value = {value.start + 1, value.end - 1};
      note(JsonTrait::EmptyText, value.size() == 0);
      note(JsonTrait::Escaped, find(value.start, [](Bytes v) { return (v == '"') | (v == '\\'); }) < value.end);
      note(JsonTrait::BeyondAscii, find(value.start, [](Bytes v) { return (v == '"') | (v > 0x7f); }) < value.end);
    } else {
      note(JsonTrait::Number, first <= '9');
      note(JsonTrait::Nested, first == '{' || first == '[');
    }
    // The threads' traits may share a cache line.
    if (traits != traits_[column]) traits_[column] = traits;
    setCell(column, value);
  }

  SAMEBITS_INLINE void setCell(size_t column, Span cell) const {
    uint32_t* const bounds = job_.bounds + 2 * (column * job_.lines + line_);
    bounds[0] = cell.start - job_.text.start;
    bounds[1] = cell.end - job_.text.start + 1;
  }

  const JsonJob& job_;
  const std::vector<uint32_t>& sorted_;
  // The position after the last name, which stands for the line's own object.
  const size_t root_;
  std::vector<Field> fields_;
  std::vector<uint8_t> traits_;
  std::vector<uint8_t> name_;
  std::vector<Span> listedKeys_;
  size_t line_ = 0;
  const uint8_t* end_ = nullptr;
  size_t previous_ = 0;
};

// Gives the number of odd lines.
inline size_t findFields(const JsonJob& job) {
  constexpr size_t kCostOfByte = 8;
  const std::vector<uint32_t> sorted = sortedPositions(job.names);
  const size_t work = job.text.size() * kCostOfByte, tasks = std::min(tasksFor(work), 4 * threadsFor(work));
  std::vector<std::vector<uint8_t>> traits(tasks);
  parallelFor(tasks, work, [&](size_t task) {
    JsonWalk walk(job, sorted);
    for (size_t line = job.lines * task / tasks, end = job.lines * (task + 1) / tasks; line < end; ++line) {
      job.areOdd[line] = !walk.isPlain(line);
    }
    traits[task] = walk.traits();
  });
  std::fill_n(job.traits, job.columns, 0);
  for (const std::vector<uint8_t>& some : traits) {
    for (size_t column = 0; column < job.columns; ++column) job.traits[column] |= some[column];
  }
  return std::count(job.areOdd, job.areOdd + job.lines, 1);
}
