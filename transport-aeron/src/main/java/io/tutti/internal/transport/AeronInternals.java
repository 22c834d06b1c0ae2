package io.tutti.internal.transport;

import io.aeron.driver.MediaDriver;
import io.aeron.driver.NetworkPublication;
import io.aeron.driver.PublicationImage;
import io.aeron.driver.Receiver;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import org.agrona.LangUtil;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.CompositeAgent;

/** What Tutti needs of Aeron and Agrona that they do not make public. */
final class AeronInternals {
    private static final MethodHandle SEND;
    private static final VarHandle PUBLICATION_CLEANED;
    private static final VarHandle IMAGE_CLEANED;
    private static final VarHandle IMAGE_STATE_TIME;
    private static final VarHandle IMAGES;

    static {
        try {
            MethodHandles.Lookup driver = MethodHandles.privateLookupIn(Receiver.class, MethodHandles.lookup());
            SEND = driver.findVirtual(NetworkPublication.class, "send", MethodType.methodType(int.class, long.class));
            PUBLICATION_CLEANED = driver.findVarHandle(NetworkPublication.class, "cleanPosition", long.class);
            IMAGE_CLEANED = driver.findVarHandle(PublicationImage.class, "cleanPosition", long.class);
            IMAGE_STATE_TIME = driver.findVarHandle(PublicationImage.class, "timeOfLastStateChangeNs", long.class);
            IMAGES = driver.findVarHandle(Receiver.class, "publicationImages", PublicationImage[].class);
        } catch (ReflectiveOperationException e) {
            throw new LinkException("this version of Aeron is not supported", e);
        }
    }

    private AeronInternals() {}

    /** The sender, the receiver and the conductor. Aeron offers only the three as one. */
    static Agent[] agentsOf(MediaDriver driver) {
        try {
            Field agents = CompositeAgent.class.getDeclaredField("agents");
            agents.setAccessible(true);
            return (Agent[]) agents.get(driver.sharedAgentInvoker().agent());
        } catch (ReflectiveOperationException e) {
            driver.close();
            throw new LinkException("this version of Agrona is not supported", e);
        }
    }

    /** Spares the conductor the zeroing of a publication's log up to a position. */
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

    static PublicationImage[] imagesOf(Agent receiver) {
        return (PublicationImage[]) IMAGES.get((Receiver) receiver);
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
}
