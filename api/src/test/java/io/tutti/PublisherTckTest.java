package io.tutti;

import java.util.concurrent.Flow;
import org.reactivestreams.tck.flow.FlowPublisherVerification;

/** The receiving end of a channel. */
public class PublisherTckTest extends FlowPublisherVerification<Long> implements OnTckPair {

    public PublisherTckTest() {
        super(TckPair.environment());
    }

    @Override
    public Flow.Publisher<Long> createFlowPublisher(long elements) {
        return pair().carry(Flows.generate(elements, Long::valueOf));
    }

    @Override
    public Flow.Publisher<Long> createFailedFlowPublisher() {
        return pair().failed();
    }
}
