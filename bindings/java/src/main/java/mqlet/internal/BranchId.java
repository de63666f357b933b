package mqlet.internal;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import javax.transaction.xa.Xid;

/** The name of a transaction branch. */
final class BranchId implements Xid {
    private final int formatId;
    private final byte[] global;
    private final byte[] qualifier;

    BranchId(Xid xid) {
        formatId = xid.getFormatId();
        global = xid.getGlobalTransactionId();
        qualifier = xid.getBranchQualifier();
    }

    BranchId(ByteBuffer packet) {
        formatId = packet.getInt();
        global = Packet.readBytes(packet);
        qualifier = Packet.readBytes(packet);
    }

    byte[] pack() {
        return new Packet().number(formatId, Integer.BYTES).bytes(global).bytes(qualifier)
            .toArray();
    }

    @Override
    public int getFormatId() {
        return formatId;
    }

    @Override
    public byte[] getGlobalTransactionId() {
        return global.clone();
    }

    @Override
    public byte[] getBranchQualifier() {
        return qualifier.clone();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof BranchId id && Arrays.equals(pack(), id.pack());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(pack());
    }

    @Override
    public String toString() {
        var hex = HexFormat.of();
        return formatId + ":" + hex.formatHex(global) + ":" + hex.formatHex(qualifier);
    }
}
