package io.tutti;

import java.util.concurrent.Flow;
import org.reactivestreams.tck.flow.FlowSubscriberBlackboxVerification;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;

/** The sending end of a channel. */
public class SubscriberTckTest extends FlowSubscriberBlackboxVerification<Long> {
    private TckPair pair;

    public SubscriberTckTest() {
        super(TckPair.environment());
    }

    @BeforeClass
    public void start() {
        pair = new TckPair();
    }

    @AfterClass
    public void stop() {
        pair.close();
    }

    @Override
    public Flow.Subscriber<Long> createFlowSubscriber() {
        return pair.sender();
    }

    @Override
    public Long createElement(int element) {
        return (long) element;
    }
}
