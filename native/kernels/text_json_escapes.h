// Copies a column of JSON's cells without their escapes, so that the other text kernels can read it.
#pragma once

#include "kernels/text_bytes.h"

// Of four hexadecimal digits.
inline uint32_t codeUnitAt(const uint8_t* digits) {
  uint32_t unit = 0;
  for (int i = 0; i < 4; ++i) unit = unit << 4 | ((digits[i] + (digits[i] >> 6) * 9) & 0xf);
  return unit;
}

inline uint8_t* writeUtf8(uint32_t code, uint8_t* to) {
  const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *to++ = more == 0 ? code : 0xff80 >> more | code >> 6 * more;
  for (int left = more - 1; left >= 0; --left) *to++ = 0x80 | (code >> 6 * left & 0x3f);
  return to;
}

// The character of the escape that `rest` starts with, which is then passed. Gives 0 if it is cut short.
inline uint32_t takeEscape(Span& rest) {
  constexpr size_t kUnitBytes = 6;
  const auto isUnit = [&] { return rest.size() >= kUnitBytes && rest.start[0] == '\\' && rest.start[1] == 'u'; };
  if (rest.size() < 2) return 0;
  if (!isUnit()) {
    const uint8_t sign = rest.start[1];
    rest.start += 2;
    return sign == 'b'   ? '\b'
           : sign == 'f' ? '\f'
           : sign == 'n' ? '\n'
           : sign == 'r' ? '\r'
           : sign == 't' ? '\t'
                         : sign;
  }
  const uint32_t unit = codeUnitAt(rest.start + 2);
  rest.start += kUnitBytes;
  const uint32_t next = isUnit() ? codeUnitAt(rest.start + 2) : 0;
  if (unit >> 10 != 0xd800 >> 10 || next >> 10 != 0xdc00 >> 10) return unit;
  rest.start += kUnitBytes;
  return 0x10000 + ((unit & 0x3ff) << 10 | (next & 0x3ff));
}

// Writes the cells, each with a line end after it, and each one's start and end + 1. Gives their size, or nothing if
// they hold a NUL, which the kernels take for a quote. The caller checks for UTF-8, which a lone surrogate breaks.
inline std::optional<size_t> unescapeCells(const PlainColumn& column, uint8_t* bytes, size_t room, uint32_t* bounds) {
  uint8_t* to = bytes;
  for (size_t row = 0; row < column.rows; ++row) {
    Span rest = column.written(row);
    bounds[2 * row] = to - bytes;
    if (rest.size() >= room - (to - bytes)) return std::nullopt;
    while (rest.start < rest.end) {
      const size_t reach = std::min(rest.size(), kWordBits);
      const Word found = bytesAmong(rest.start, uint8_t{'\\'}) & lowBits(reach);
      const size_t kept = found ? __builtin_ctzll(found) : reach;
      std::memmove(to, rest.start, kWordBits);
      to += kept;
      rest.start += kept;
      if (!found) continue;
      const uint32_t code = takeEscape(rest);
      if (code == 0) return std::nullopt;
      to = writeUtf8(code, to);
    }
    *to++ = '\n';
    bounds[2 * row + 1] = to - bytes;
  }
  return to - bytes;
}
