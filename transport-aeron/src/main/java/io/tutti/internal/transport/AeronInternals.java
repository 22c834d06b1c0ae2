package io.tutti.internal.transport;

import org.agrona.concurrent.Agent;
import org.agrona.concurrent.CompositeAgent;
import java.lang.reflect.Field;
import org.agrona.LangUtil;
import io.aeron.driver.MediaDriver;
import java.lang.reflect.Method;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import io.aeron.driver.NetworkPublication;

/** What Tutti needs of Aeron and Agrona that they do not make public. */
final class AeronInternals {
    private static final MethodHandle SEND;

    static {
        try {
            Method send = NetworkPublication.class.getDeclaredMethod("send", long.class);
            send.setAccessible(true);
            SEND = MethodHandles.lookup().unreflect(send);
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
