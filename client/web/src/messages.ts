import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import type { DescMessage, MessageInitShape, MessageShape } from "@bufbuild/protobuf";

import { Code, IsostepError } from "./errors.js";

export function encode<Schema extends DescMessage>(
  schema: Schema,
  message: MessageInitShape<Schema>,
): Uint8Array {
  try {
    return toBinary(schema, create(schema, message));
  } catch (error) {
    throw new IsostepError(Code.InvalidArgument, `${schema.name}: ${(error as Error).message}`);
  }
}

/** For what a server has sent. */
export function decode<Schema extends DescMessage>(
  schema: Schema,
  bytes: Uint8Array,
): MessageShape<Schema> {
  try {
    return fromBinary(schema, bytes);
  } catch (error) {
    throw new IsostepError(Code.DataLoss, `${schema.name}: ${(error as Error).message}`);
  }
}

/** The 16 digits that the program prints. */
export function toHex(hash: bigint): string {
  return hash.toString(16).padStart(16, "0");
}

/** Joins the pieces of a snapshot, an asset, a clip or a recording. */
export async function joinPieces(
  pieces: AsyncIterable<{ data: Uint8Array; sizeBytes: bigint }>,
): Promise<Uint8Array<ArrayBuffer>> {
  let whole: Uint8Array<ArrayBuffer> | undefined;
  let size = 0;
  for await (const piece of pieces) {
    whole ??= new Uint8Array(Number(piece.sizeBytes));
    size += piece.data.length;
    if (size <= whole.length) {
      whole.set(piece.data, size - piece.data.length);
    }
  }
  if (size !== (whole?.length ?? 0)) {
    throw new IsostepError(Code.DataLoss, "the pieces do not add up to the size that they give");
  }
  return whole ?? new Uint8Array();
}
