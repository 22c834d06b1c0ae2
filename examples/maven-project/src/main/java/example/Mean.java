package example;

import io.tutti.Communicator;
import io.tutti.Mpi;
import io.tutti.op.DoubleOp;

/** The mean of one number from each rank. */
public final class Mean {
    private Mean() {}

    public static double of(Communicator ranks, double value) {
        return ranks.allreduce(value, DoubleOp.SUM) / ranks.size();
    }

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            double mean = of(mpi.world(), mpi.world().rank());
            if (mpi.world().rank() == 0) {
                System.out.println("the mean rank is " + mean);
            }
        }
    }
}
