package io.tutti;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import org.reactivestreams.tck.flow.IdentityFlowProcessorVerification;
import org.testng.annotations.AfterClass;

/** A shuffle. This also runs the white-box tests of a subscriber. */
public class ProcessorTckTest extends IdentityFlowProcessorVerification<Long> implements OnTckPair {
    private final ExecutorService publishers = Executors.newCachedThreadPool();

    public ProcessorTckTest() {
        super(TckPair.environment());
    }

    @AfterClass
    public void stopPublishers() {
        publishers.shutdown();
    }

    @Override
    protected Flow.Processor<Long, Long> createIdentityFlowProcessor(int bufferSize) {
        return pair().shuffle();
    }

    @Override
    protected Flow.Publisher<Long> createFailedFlowPublisher() {
        Flow.Processor<Long, Long> shuffle = pair().shuffle();
        pair().failed().subscribe(shuffle);
        return shuffle;
    }

    @Override
    public long maxSupportedSubscribers() {
        return 1;
    }

    @Override
    public ExecutorService publisherExecutorService() {
        return publishers;
    }

    @Override
    public Long createElement(int element) {
        return (long) element;
    }
}
