package io.tutti.internal.runtime.control;

import io.tutti.internal.runtime.bootstrap.Placement;
import io.tutti.internal.runtime.control.ControlMessage.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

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

    @SuppressWarnings("AddressSelection") // the address is a literal
    static Placement decode(ControlMessage welcome) throws IOException {
        String[] lines = welcome.text().split("\n", 6);
        if (welcome.kind() != Kind.WELCOME || lines.length != 6) {
            throw new ProtocolException(welcome.text());
        }
        List<Integer> nodes = new ArrayList<>();
        for (String node : lines[0].split(",", -1)) {
            nodes.add(Integer.valueOf(node));
        }
        InetAddress address = InetAddress.getByName(lines[3]);
        return new Placement(
                welcome.number(), nodes, lines[1], Integer.parseInt(lines[2]), address, Path.of(lines[5]), lines[4]);
    }
}
