package io.tutti;

import java.util.concurrent.Flow;
import org.reactivestreams.tck.flow.FlowPublisherVerification;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;

/** The receiving end of a channel. */
public class PublisherTckTest extends FlowPublisherVerification<Long> {
    private TckPair pair;

    public PublisherTckTest() {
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
    public Flow.Publisher<Long> createFlowPublisher(long elements) {
        return pair.carry(Flows.generate(elements, Long::valueOf));
    }

    @Override
    public Flow.Publisher<Long> createFailedFlowPublisher() {
        return pair.failed();
    }
}
