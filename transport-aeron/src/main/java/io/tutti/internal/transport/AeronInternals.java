package io.tutti.internal.transport;

import io.aeron.LogBuffers;
import io.aeron.Publication;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.NetworkPublication;
import io.aeron.driver.PublicationImage;
import io.aeron.driver.Receiver;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileChannel;
import org.agrona.LangUtil;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.CompositeAgent;

/** What Tutti needs of Aeron and Agrona that they do not make public. It is why only one version of Aeron will do. */
final class AeronInternals {
    private static final VarHandle AGENTS = field(CompositeAgent.class, "agents", Agent[].class);
    private static final VarHandle IMAGES = field(Receiver.class, "publicationImages", PublicationImage[].class);
    private static final VarHandle PUBLICATION_CLEANED = field(NetworkPublication.class, "cleanPosition", long.class);
    private static final VarHandle IMAGE_CLEANED = field(PublicationImage.class, "cleanPosition", long.class);
    private static final VarHandle IMAGE_STATE_TIME =
            field(PublicationImage.class, "timeOfLastStateChangeNs", long.class);
    private static final VarHandle LOG = field(Publication.class, "logBuffers", LogBuffers.class);
    private static final MethodHandle SEND = sendMethod();

    private AeronInternals() {}

    private static VarHandle field(Class<?> owner, String name, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkException("this version of Aeron or Agrona is not supported", e);
        }
    }

    private static MethodHandle sendMethod() {
        try {
            return MethodHandles.privateLookupIn(NetworkPublication.class, MethodHandles.lookup())
                    .findVirtual(NetworkPublication.class, "send", MethodType.methodType(int.class, long.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkException("this version of Aeron is not supported", e);
        }
    }

    /** The sender, the receiver and the conductor. Aeron offers only the three as one. */
    static Agent[] agentsOf(MediaDriver driver) {
        return (Agent[]) AGENTS.get(driver.sharedAgentInvoker().agent());
    }

    static PublicationImage[] imagesOf(Agent receiver) {
        return (PublicationImage[]) IMAGES.get(receiver);
    }

    /** The sender's turn for one publication, where its own would visit all. Returns the bytes sent. */
    static int send(NetworkPublication publication, long nowNs) {
        try {
            return (int) SEND.invokeExact(publication, nowNs);
        } catch (Throwable e) {
            LangUtil.rethrowUnchecked(e);
            return 0;
        }
    }

    /** The client keeps the file of each log open, though it needs only the mapping. */
    static FileChannel fileOf(Publication publication) {
        return ((LogBuffers) LOG.get(publication)).fileChannel();
    }

    /** Spares the conductor the zeroing of a log up to a position. */
    static void markClean(NetworkPublication publication, long position) {
        PUBLICATION_CLEANED.set(publication, position);
    }

    static void markClean(PublicationImage image, long position) {
        IMAGE_CLEANED.set(image, position);
    }

    static long cleanPosition(PublicationImage image) {
        return (long) IMAGE_CLEANED.get(image);
    }

    /** An image that has ended lingers for as long as a silent one would live, which here is for ever. */
    static void endLinger(PublicationImage image) {
        IMAGE_STATE_TIME.getAndAdd(image, -DriverSettings.NEVER.toNanos());
    }
}
