package io.tutti;

import java.util.concurrent.Flow;
import org.reactivestreams.tck.flow.FlowSubscriberBlackboxVerification;

/** The sending end of a channel. */
public class SubscriberTckTest extends FlowSubscriberBlackboxVerification<Long> implements OnTckPair {

    public SubscriberTckTest() {
        super(TckPair.environment());
    }

    @Override
    public Flow.Subscriber<Long> createFlowSubscriber() {
        return pair().sender();
    }

    @Override
    public Long createElement(int element) {
        return (long) element;
    }
}
