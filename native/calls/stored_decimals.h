// The check of a call that reads decimals' units where they are stored.
#pragma once

#include "kernels/source.h"

inline const Column& storedDecimals(Call& call, const Source& source) {
  call.require(!source.isFormula(), "stored decimals");
  const Column& column = *source.columns;
  for (size_t p = 0; p < column.pieceCount; ++p) {
    const Piece& piece = column.pieces[p];
    call.require(piece.form == PieceForm::Decimals && piece.decimals.words == column.pieces->decimals.words,
                 "decimals of one width");
  }
  return column;
}
