package io.tutti.internal.runtime.bootstrap;

import io.tutti.internal.runtime.diagnosis.Examiner;
import io.tutti.internal.runtime.diagnosis.Farewell;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A rank's line to whatever started its job. It works before any link exists, and after all are gone. What ranks tell
 * each other through it in order to connect, such as their addresses, are their <i>cards</i>.
 */
public interface Bootstrap extends AutoCloseable {

    /** Where this rank and the others run. */
    Placement placement();

    /**
     * Gives every rank the card of every rank, in rank order. All ranks call it, and none returns before all have.
     *
     * @throws io.tutti.error.MpiException if a rank ends before it has called
     */
    List<String> allgather(String card);

    /** Passes on what happens in the job, from any thread, starting with what has happened already. */
    void listen(JobListener listener);

    /** Says that a call here is about to fail because {@code rank} is gone, so that the error is seen as a result. */
    void blame(int rank);

    /**
     * Reports that {@code rank} has been silent past the deadline. The verdict reaches everyone, and the accused is
     * ended. Of two ranks that accuse each other, the first to be heard survives.
     */
    void accuse(int rank, String cause);

    /** Ends the whole job. */
    void abort(int exitCode, String reason);

    /** How many control messages this rank has dropped, as malformed or from strangers. */
    default long droppedMessages() {
        return 0;
    }

    /** Names who answers when the job asks what this rank is doing. Only a launcher asks. */
    default void answerWith(Examiner examiner) {}

    /** Says that a wait here has lasted long enough to suspect a deadlock. */
    default void onStall() {}

    /** Passes on what this rank leaves undone, just before it {@linkplain #leave leaves}. */
    default void bidFarewell(Farewell farewell) {
        for (String warning : Farewell.warnings(new TreeMap<>(Map.of(placement().rank(), farewell)))) {
            System.getLogger("io.tutti").log(System.Logger.Level.WARNING, warning);
        }
    }

    /** Says that this rank has closed, and that all it sent has arrived. News of other ranks still comes in. */
    void leave();

    /** Hangs up. Without a {@link #leave} before it, the job takes this rank for failed. */
    @Override
    void close();
}
