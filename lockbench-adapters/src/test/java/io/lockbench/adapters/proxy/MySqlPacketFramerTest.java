package io.lockbench.adapters.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class MySqlPacketFramerTest {
    @Test
    void findsSamePacketsForEveryReadLength() {
        byte[] stream = ("\2\0\0\0ab" + "\0\0\0\1" + "\1\1\0\377" + "x".repeat(257) + "\1\0\0\0c").getBytes(ISO_8859_1);
        for (int readLength = 1; readLength <= stream.length; readLength++) {
            List<String> packets = new ArrayList<>();
            MySqlPacketFramer framer = new MySqlPacketFramer(
                    3, packet -> packets.add(packet.sequenceId() + ":" + ISO_8859_1.decode(packet.payloadPrefix())));
            for (int offset = 0; offset < stream.length; offset += readLength) {
                framer.appendBytes(
                        Arrays.copyOfRange(stream, offset, offset + readLength),
                        Math.min(readLength, stream.length - offset));
            }

            assertThat(packets).containsExactly("0:ab", "1:", "255:xxx", "0:c");
        }
    }
}
