package io.tutti.internal.runtime.control;

import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlMessage.Kind;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A placement as a control message: the rank, and a line of text for each other component. */
public final class Welcome {
    private Welcome() {}

    public static ControlMessage encode(Placement placement) {
        List<String> nodes = placement.nodes().stream().map(String::valueOf).toList();
        String text = String.join(
                "\n",
                String.join(",", nodes),
                placement.host(),
                String.valueOf(placement.ranksOnHost()),
                placement.address().getHostAddress(),
                placement.secret(),
                placement.directory().toString());
        return new ControlMessage(Kind.WELCOME, placement.rank(), text);
    }

    static Placement decode(ControlMessage welcome) throws IOException {
        String[] lines = welcome.text().split("\n", 6);
        if (welcome.kind() != Kind.WELCOME || lines.length != 6) {
            throw new ProtocolException(welcome.text());
        }
        try {
            List<Integer> nodes =
                    Stream.of(lines[0].split(",", -1)).map(Integer::valueOf).toList();
            int rank = Objects.checkIndex(welcome.number(), nodes.size());
            return new Placement(
                    rank,
                    nodes,
                    lines[1],
                    Integer.parseInt(lines[2]),
                    Network.literal(lines[3]),
                    Path.of(lines[5]),
                    lines[4]);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new ProtocolException("the launcher's welcome is damaged: " + e.getMessage());
        }
    }
}
