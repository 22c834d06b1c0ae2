package io.tutti.pekko;

import io.tutti.Communicator;
import java.util.function.BiFunction;
import org.apache.pekko.stream.Attributes;
import org.apache.pekko.stream.FlowShape;
import org.apache.pekko.stream.Inlet;
import org.apache.pekko.stream.Outlet;
import org.apache.pekko.stream.stage.AsyncCallback;
import org.apache.pekko.stream.stage.GraphStage;
import org.apache.pekko.stream.stage.GraphStageLogic;
import org.apache.pekko.stream.stage.InHandler;
import org.apache.pekko.stream.stage.OutHandler;

/**
 * Passes each element through a collective.
 *
 * @param <T> the type of the elements
 */
final class CollectiveStage<T> extends GraphStage<FlowShape<T, T>> {
    private final Inlet<T> in = Inlet.create("allreduce.in");
    private final Outlet<T> out = Outlet.create("allreduce.out");
    private final FlowShape<T, T> shape = FlowShape.of(in, out);
    private final Communicator communicator;
    private final BiFunction<Communicator, T, T> collective;

    CollectiveStage(Communicator communicator, BiFunction<Communicator, T, T> collective) {
        this.communicator = communicator;
        this.collective = collective;
    }

    @Override
    public FlowShape<T, T> shape() {
        return shape;
    }

    /** Pekko calls this on the thread that runs the graph, which keeps the ranks' duplicates in order. */
    @Override
    public GraphStageLogic createLogic(Attributes attributes) {
        return new Logic(new Rounds(communicator));
    }

    private final class Logic extends GraphStageLogic implements InHandler, OutHandler {
        private final Rounds rounds;
        private final AsyncCallback<T> onResult = createAsyncCallback(result -> push(out, result));
        private final AsyncCallback<Boolean> onEnd = createAsyncCallback(ignored -> completeStage());
        private final AsyncCallback<Throwable> onFailure = createAsyncCallback(this::failStage);

        Logic(Rounds rounds) {
            super(shape);
            this.rounds = rounds;
            setHandlers(in, out, this);
        }

        @Override
        public void onPull() {
            if (!isClosed(in)) {
                pull(in);
            }
        }

        @Override
        public void onPush() {
            T own = grab(in);
            rounds.next(ranks -> onResult.invoke(collective.apply(ranks, own)), onFailure::invoke);
        }

        @Override
        public void onUpstreamFinish() {
            rounds.end(() -> onEnd.invoke(true), onFailure::invoke);
        }

        @Override
        public void postStop() {
            rounds.end(() -> {}, unheard -> {});
        }
    }
}
