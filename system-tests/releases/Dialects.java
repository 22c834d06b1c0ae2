import mpi.MPI;

/** A program in both dialects of package mpi. */
public class Dialects {
    public static void main(String[] args) {
        MPI.Init(args);
        int[] sum = {MPI.COMM_WORLD.getRank() + 1};
        MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
        Object[] word = {MPI.COMM_WORLD.Rank() == 0 ? "sum" : null};
        MPI.COMM_WORLD.Bcast(word, 0, 1, MPI.OBJECT, 0);
        System.out.println(word[0] + " " + sum[0]);
        MPI.Finalize();
    }
}
