package io.lockbench.domain.workload.sql;

import java.util.HexFormat;

/** The value of a BINARY, VARBINARY or BLOB column. The order of the hexadecimal text is the order of the bytes. */
public record BinaryValue(String hex) {
    public static BinaryValue of(byte[] bytes) {
        return new BinaryValue(HexFormat.of().formatHex(bytes));
    }

    public byte[] toBytes() {
        return HexFormat.of().parseHex(hex);
    }

    @Override
    public String toString() {
        return "0x" + hex;
    }
}
